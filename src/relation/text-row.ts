/** Every value arrives as text, so none is rounded on its way. Booleans are `true` and `false`. */
export type TextRow = Readonly<Record<string, string | null>>;
