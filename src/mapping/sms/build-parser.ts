import { EOF, type IParserErrorMessageProvider, type IRecognitionException, type TokenType } from '@traqula/chevrotain';
import { ParserBuilder, type ParserRule } from '@traqula/core';
import { listWords } from '../../errors/list-words.js';
import { syntaxError } from '../mapping-errors.js';
import type { GrammarRule, ParseContext } from './parse-context.js';
import { syntaxHint } from './syntax-hint.js';
import { stray } from './tokens.js';

const oneOf = (paths: readonly (readonly TokenType[])[]): string => {
  const labels = [...new Set(paths.flatMap(([first]) => first?.LABEL ?? []))];
  return listWords(labels, 'or');
};

/** Each message is what was expected. */
const errorMessageProvider: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => oneOf([[expected]]),
  buildNotAllInputParsedMessage: ({ ruleName }) =>
    ruleName === 'sms2Document' ? 'MAPPING, PREFIX or the end of the file' : 'the end of the file',
  buildNoViableAltMessage: ({ expectedPathsPerAlt }) => oneOf(expectedPathsPerAlt.flat()),
  buildEarlyExitMessage: ({ expectedIterationPaths }) => oneOf(expectedIterationPaths),
};

function refuse({ token, message, context: { ruleStack } }: IRecognitionException, context: ParseContext): never {
  const atEnd = token.tokenType === EOF;
  const [first = ''] = token.image;
  const found = token.tokenType === stray ? first : token.image.slice(0, 40).split('\n')[0];
  const place = context.locate(atEnd ? context.text.trimEnd().length : token.startOffset);
  const hint = syntaxHint(
    atEnd ? '' : context.text.slice(token.startOffset, token.startOffset + 200),
    token,
    ruleStack,
  );
  return syntaxError(`Expected ${message}, but found ${atEnd ? 'the end of the file' : found}`, place, hint);
}

/**
 * The SMS grammars are built from their own few rules, not patched onto Traqula's SPARQL parser, whose hundred other
 * tokens and rules would more than double the time to build it.
 */
export function buildParser<Result>(
  start: GrammarRule<Result>,
  rules: readonly ParserRule[],
  tokenVocabulary: readonly TokenType[],
): (context: ParseContext) => Result {
  let current: ParseContext;
  const parser = ParserBuilder.create([start, ...rules] as ParserRule[]).build({
    tokenVocabulary,
    // Tables of first characters take longer to build than they save on a mapping.
    lexerConfig: { safeMode: true, ensureOptimizations: false },
    parserConfig: { errorMessageProvider },
    errorHandler: ([error]) => refuse(error as IRecognitionException, current),
  }) as unknown as Record<string, (text: string, context: ParseContext) => Result>;
  return (context) => {
    current = context;
    return parser[start.name]?.(context.text, context) as Result;
  };
}
