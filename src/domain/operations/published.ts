export { countLetters } from './dead-letters/parked-messages.ts';
