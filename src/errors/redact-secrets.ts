type Settings = Readonly<Record<string, string>>;

const mask = '***';
const secretName = /password|passwd|passphrase|pwd|token|secret|credential|(?:[._-]|api|access|account|private)key$/i;
const onlyReference = /^\$\{\w+\}$/;
/** Up to the last `@`, since people leave `@` and `/` in a password unencoded. A port with a path is no password. */
const userPassword =
  /(:\/\/[^\s:/?@]{0,256}:|jdbc:oracle:\w+:[\w$#]{1,128}\/)(?!\d{1,5}(?:;|\/[^\s@]{0,1024}[/?;]))(\S{1,1024})(?=@)/g;
const parameter = /([?&;(,][\w.-]{1,100}=)(\{[^}]{0,1024}\}|[^\s&;]*)/g;
/** A shorter secret would also match ordinary words and numbers. */
const shortestMasked = 4;

export const isSecretKey = (key: string): boolean => secretName.test(key);

const hide = (secret: string): string => (secret === '' || onlyReference.test(secret) ? secret : mask);

/** Makes text fit to print: hides the passwords in its URLs, and wherever it repeats a secret of `properties`. */
export function redactSecrets(text: string, properties: Settings = {}): string {
  return secretsOf(properties)
    .filter((secret) => secret.length >= shortestMasked && !onlyReference.test(secret))
    .sort((a, b) => b.length - a.length)
    .reduce((shown, secret) => shown.replaceAll(secret, mask), replaceUrlSecrets(text, hide));
}

/** A `${ENV}` reference is no secret, and stays. */
export function redactProperties(properties: Settings): Settings {
  return Object.fromEntries(
    Object.entries(properties).map(([key, value]) => [key, isSecretKey(key) ? hide(value) : redactSecrets(value)]),
  );
}

function secretsOf(properties: Settings): string[] {
  const secrets: string[] = [];
  for (const [key, value] of Object.entries(properties)) {
    if (isSecretKey(key)) secrets.push(value, encodeURIComponent(Buffer.from(value).toString()));
    replaceUrlSecrets(value, (secret) => String(secrets.push(secret)));
  }
  return secrets;
}

function replaceUrlSecrets(text: string, replace: (secret: string) => string): string {
  return text
    .replace(parameter, (whole, name: string, value: string) =>
      isSecretKey(name.slice(1, -1)) ? name + replace(value) : whole,
    )
    .replace(userPassword, (_, user: string, password: string) => user + replace(password));
}
