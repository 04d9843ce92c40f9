/** `FUZZ_SEEDS=1-50` tries more seeds, and `FUZZ_SEEDS=17` repeats one. Either tries each harder. */
const { FUZZ_SEEDS: asked } = process.env;
const [first = 1, last = first] = asked?.split('-').map(Number) ?? [];

export const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
export const effort = asked ? 5 : 1;
