/** Whether a URL, or a host with or without a port, names the machine that uses it. */
export const isLoopback = (address: string): boolean =>
  /^(\w+:\/\/)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:\d+)?([/;?]|$)/i.test(address);
