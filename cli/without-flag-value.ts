/** Cuts the value from an unknown flag that commander quotes, since it may be a password. */
export const withoutFlagValue = (message: string): string =>
  message.replace(/(unknown option '(?:--[^=\s']*|-[^-])).*'/s, "$1'");
