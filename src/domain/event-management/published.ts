export { orgEvent } from './org-event.ts';
export { registration } from './registration.ts';
