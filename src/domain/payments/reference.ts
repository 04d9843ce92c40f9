// What the gateway knows a charge or a refund by. It starts with the payment's id, which has no dot.

const suffixLength = 13;
const format = /^([a-z0-9][\w-]{0,63})\.[0-9a-f]{8}-[0-9a-f]{4}(?:\.|$)/i;

/** A customer can choose the id, and could pick a reference that the gateway has already approved. */
export function chargeReference(paymentId: string, eventId: string): string {
  return `${paymentId}.${eventId.slice(0, suffixLength)}`;
}

export function refundReference(ofCharge: string, refundId: string): string {
  return `${ofCharge}.${refundId}`;
}

/** Undefined if Waybill cannot have made the reference. */
export function paymentIdIn(reference: string): string | undefined {
  return format.exec(reference)?.[1];
}
