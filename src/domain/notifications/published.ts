export { giveUpNotification, retryConsumer } from './notification.ts';
