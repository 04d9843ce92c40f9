import type { TemplateName } from '../notice.ts';
import type { Wording } from './rendering.ts';

interface Details {
  readonly text: string;
  readonly html: string;
}

const row = (label: string, value: string): string =>
  `<tr><td style="padding:10px 0;border-top:1px solid #e4e7ec">${label}</td>` +
  `<td align="right" style="padding:10px 0;border-top:1px solid #e4e7ec">${value}</td></tr>`;

const itinerary: Details = {
  text: `{% for item in items %}{{ item.quantity }} x {{ item.title }}, {{ item.location }}
  {{ item.from }} to {{ item.to }}: {{ item.total }}
{% endfor %}
Total: {{ total }}
Booking: {{ bookingId }}`,
  html: `{% for item in items %}
${row('<b>{{ item.quantity }} &times; {{ item.title }}</b><br>{{ item.location }}, {{ item.from }} to {{ item.to }}', '{{ item.total }}')}
{% endfor %}
${row('<b>Total</b>', '<b>{{ total }}</b>')}
${row('Booking', '{{ bookingId }}')}`,
};

const venue: Details = {
  text: `Where: {{ event.location }}
From: {{ event.starts }}
Until: {{ event.ends }}
Registration: {{ registrationId }}`,
  html: [
    row('Where', '{{ event.location }}'),
    row('From', '{{ event.starts }}'),
    row('Until', '{{ event.ends }}'),
    row('Registration', '{{ registrationId }}'),
  ].join('\n'),
};

function letter(subject: string, news: string, details: Details): Wording {
  return {
    subject,
    short: news,
    text: `Hello {{ name }},\n\n${news}\n\n${details.text}`,
    html: `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${subject}</title></head>
<body style="margin:0;padding:24px 12px;background:#f2f4f7;color:#1d2939;font:16px/1.5 system-ui,Arial,sans-serif">
<div style="max-width:520px;margin:auto;padding:28px;background:#fff;border-top:4px solid #175cd3;border-radius:8px">
<h1 style="margin:0 0 16px;font-size:22px">${subject}</h1>
<p>Hello {{ name }},</p>
<p>${news}</p>
<table role="presentation" width="100%" cellspacing="0">
${details.html}
</table>
</div>
</body>
</html>`,
  };
}

export const builtInWording: Readonly<Record<TemplateName, Wording>> = {
  bookingConfirmed: letter(
    'Your booking is confirmed',
    'Booking {{ bookingId }} is confirmed, and you have paid {{ total }}.',
    itinerary,
  ),
  bookingFailed: letter(
    'Your booking did not go through',
    'We could not complete booking {{ bookingId }}: {{ reason }}. Any money taken will be returned.',
    itinerary,
  ),
  bookingCancelled: letter(
    'Your booking is cancelled',
    'Booking {{ bookingId }} is cancelled. The fee is {{ fee }}, which leaves {{ refund }} to refund.',
    itinerary,
  ),
  bookingRefunded: letter(
    'We have refunded {{ refund }}',
    'We have returned {{ refund }} for booking {{ bookingId }} to your {{ paidBy }}.',
    itinerary,
  ),
  eventRegistered: letter(
    'You are registered for {{ event.title }}',
    'You have a place at {{ event.title }}, which starts {{ event.starts }}.',
    venue,
  ),
  eventWaitlisted: letter(
    'You are on the waitlist for {{ event.title }}',
    '{{ event.title }} is full. If a place comes free for you, we will tell you.',
    venue,
  ),
  eventPromoted: letter(
    'You now have a place at {{ event.title }}',
    'A place at {{ event.title }} has come free, and it is yours. It starts {{ event.starts }}.',
    venue,
  ),
  eventReminder: letter(
    'Reminder: {{ event.title }}',
    '{{ event.title }} starts {{ event.starts }}, at {{ event.location }}.',
    venue,
  ),
  eventCancelled: letter(
    '{{ event.title }} is cancelled',
    'We are sorry: {{ event.title }}, planned for {{ event.starts }}, will not take place.',
    venue,
  ),
};
