const amount = /^\(?[-+−]?\p{Sc}?\s?[-−]?([.,]?\d[\d.,'’\s]*)(?:[-)]?\s?[\p{Sc}%]?|[\p{Sc}%][-)])$/u;

/** The digits and their marks, in a number as spreadsheets show it. Undefined for any other cell. */
export const digitsOfAmount = (cell: string): string | undefined => amount.exec(cell)?.[1]?.trimEnd();

export const isAmount = (cell: string): boolean => amount.test(cell);
