import { QuadrilleError } from '../../errors/quadrille-error.js';

export function syntaxError(message: string, hint: string): never {
  throw new QuadrilleError('pipeline-syntax', message, { kind: 'usage', hint });
}

/** A word for a message, with no login of a URL and no value of a flag, which may be a mistyped password. */
export const shown = (word: string): string =>
  JSON.stringify(
    word
      .replace(/\/\/[^/]*@/, '//')
      .replace(/^(--?[\w-]+)=.*|^(-p).+/s, '$1$2')
      .slice(0, 80),
  );

/** Splits a pipeline as a shell would: at spaces outside quotes. Nothing is expanded. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let end = -1;
  for (const { 0: piece, 1: single, 2: double, index } of text.matchAll(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|[^\s'"]+|\S/gs,
  )) {
    if (piece === "'" || piece === '"')
      syntaxError(
        `The quote at character ${index + 1} is not closed.`,
        'Close it, or put it inside quotes of the other kind.',
      );
    words.push(`${index === end ? words.pop() : ''}${single ?? double?.replace(/\\(["\\])/g, '$1') ?? piece}`);
    end = index + piece.length;
  }
  return words;
}
