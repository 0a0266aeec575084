type Settings = Readonly<Record<string, string>>;

export const mask = '***';
const secretName = /password|passwd|passphrase|pwd|token|secret|credential|(?:[._-]|api|access|account|private)key$/i;
/** Typing errors, and what the logins and signatures in URLs are called. */
const likelySecretName = /pas+wo?r?d|passw|(?:^|[._-])(?:pass|pw|sig|signature|auth|authorization|jwt|j?sessionid)$/i;
const onlyReference = /^\$\{\w+\}$/;
/** Up to the last `@`, since people leave `@` and `/` in a password unencoded. A port with a path is no password. */
const userPassword =
  /(:\/\/[^\s:/?@]{0,256}:|jdbc:oracle:\w+:[\w$#]{1,128}\/)(?!\d{1,5}(?:;|\/[^\s@]{0,1024}[/?;]))(\S{1,1024})(?=@)/g;
/** Over HTTP, a user with no password is a token. */
const userToken = /(https?:\/\/)([^\s:/?#@"'<>]{1,1024})(?=:?@)/gi;
const parameter = /([?&;(,][\w.-]{1,100}=)(\{[^}]{0,1024}\}|[^\s&;]*)/g;
/** A parser quotes JSON with its quotes escaped, and a line of properties from its start. */
const quotedSetting = /(["']([\w.-]{1,100})(?:\\?"\s{0,9}:\s{0,9}\\?"|=))((?:[^"\\\n]|\\[^"]){1,4096})/g;
/** A name that is given a value, as YAML, properties, JSON, Turtle and SQL write it. */
const assignment =
  /(?<![\w.-])([\w.-]{1,100})(?=(?:["'>]?\s{0,9}[:=]\s{0,9}|>?\s{1,9}(?=["']))("[^"]{0,1024}|'[^']{0,1024}|.{1,1024}))/g;
/** A shorter secret would also match ordinary words and numbers. */
export const shortestMasked = 4;

export const isSecretKey = (key: string): boolean => secretName.test(key);

const mayBeSecretKey = (key: string): boolean => isSecretKey(key) || likelySecretName.test(key);

export const isSecretParameter = (name: string): boolean => mayBeSecretKey(name) || /^key$/i.test(name);

const hide = (secret: string): string => (secret === '' || onlyReference.test(secret) ? secret : mask);

/** Makes text fit to print: hides the secrets in its URLs and quoted settings, and wherever it repeats one of `properties`. */
export function redactSecrets(text: string, properties: Settings = {}): string {
  return secretsOf(properties)
    .filter((secret) => secret.length >= shortestMasked && !onlyReference.test(secret))
    .sort((a, b) => b.length - a.length)
    .reduce((shown, secret) => shown.replaceAll(secret, mask), replaceSecrets(text, hide));
}

/** Hides less than `redactSecrets`, and must never change: the names of skolem IRIs are digests of it. */
export const withoutPasswords = (text: string): string => replaceUrlSecrets(text, isSecretKey, hide);

/** A `${ENV}` reference is no secret, and stays. */
export function redactProperties(properties: Settings): Settings {
  return Object.fromEntries(
    Object.entries(properties).map(([key, value]) => [key, mayBeSecretKey(key) ? hide(value) : redactSecrets(value)]),
  );
}

/** What may be a secret in a line of a user's file, whatever its syntax and however broken. */
export function secretsInLine(line: string): string[] {
  const assigned = [...line.matchAll(assignment)].flatMap(([, key = '', value = '']) =>
    mayBeSecretKey(key) ? [value.replace(/^["']/, '')] : [],
  );
  return [...assigned, ...secretsOf({ line })].filter((secret) => hide(secret) !== secret);
}

function secretsOf(properties: Settings): string[] {
  const secrets: string[] = [];
  const keep = (secret: string): string => {
    secrets.push(secret);
    return '';
  };
  for (const [key, value] of Object.entries(properties)) {
    if (isSecretKey(key)) secrets.push(value, encodeURIComponent(Buffer.from(value).toString()));
    replaceSecrets(value, keep);
  }
  return secrets;
}

function replaceSecrets(text: string, replace: (secret: string) => string): string {
  const withoutTokens = text.replace(userToken, (_, scheme: string, token: string) => scheme + replace(token));
  return replaceUrlSecrets(withoutTokens, isSecretParameter, replace).replace(
    quotedSetting,
    (whole, start: string, key: string, value: string) => (mayBeSecretKey(key) ? start + replace(value) : whole),
  );
}

function replaceUrlSecrets(
  text: string,
  isSecret: (name: string) => boolean,
  replace: (secret: string) => string,
): string {
  return text
    .replace(parameter, (whole, name: string, value: string) =>
      isSecret(name.slice(1, -1)) ? name + replace(value) : whole,
    )
    .replace(userPassword, (_, user: string, password: string) => user + replace(password));
}
