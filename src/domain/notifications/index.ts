import { context } from '../../kernel/index.ts';
import * as announcements from './announcements.ts';
import * as delivering from './delivering.ts';
import * as deliveryLog from './delivery-log.ts';
import * as mailbox from './mailbox.ts';
import * as notification from './notification.ts';
import * as pushSubscriptions from './push-subscriptions.ts';
import * as templates from './templates/templates.ts';

export const notifications = context('Notifications', [
  notification,
  announcements,
  delivering,
  deliveryLog,
  mailbox,
  templates,
  pushSubscriptions,
]);
