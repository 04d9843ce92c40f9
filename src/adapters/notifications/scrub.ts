const longestCause = 300;
const mark = '[removed]';
/** Anything with an @ in it, and any run of seven digits that is not a host's address and port. */
const contactDetail = /[^\s<>]*@[^\s<>]*|(?<![\d.:])\+?\d(?:[ ()-]*\d){6,}/g;

/** A service's own words, less whatever they may quote of the recipient. */
export function scrubbed(message: string, personal: readonly string[] = []): string {
  const words = new Set(personal.flatMap(wordsOf));
  return message
    .slice(0, 4 * longestCause)
    .replace(contactDetail, mark)
    .replace(/[\p{L}\p{N}]+/gu, (word) => (words.has(word.toLowerCase()) ? mark : word))
    .slice(0, longestCause);
}

/** A lone letter or digit tells nothing, and removing it would spoil codes such as 5.1.1. */
function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
}
