export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** For `catch`: gives `value` where a file is not there. Any other failure must not pass for absence. */
export const ifMissing =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (errorCode(error) === 'ENOENT') return value;
    throw error;
  };
