const renamed: Readonly<Record<string, string>> = {
  password: 'passwd',
  batchBytes: 'batch-size',
  timeoutSeconds: 'timeout',
};

/** An option of the library as messages name it, which is by its flag. */
export const flagOf = (option: string): string =>
  `--${renamed[option] ?? option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
