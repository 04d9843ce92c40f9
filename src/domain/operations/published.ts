export { countLetters } from './parked-messages.ts';
