export { abandonPayment, takePayment } from './charging.ts';
export { gateway } from './gateway.ts';
export { isKept, payment, tender } from './payment.ts';
export { refundCancellation } from './refunds/refunding.ts';
export { part as reconciliationPart } from './reconciliation/parts.ts';
export { findPayments } from './payment-queries.ts';
