import { createECDH, randomBytes } from 'node:crypto';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { createRequire } from 'node:module';
import { buffer, json } from 'node:stream/consumers';
import { simpleParser, type ParsedMail } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { generateVAPIDKeys } from 'web-push';
import { anyLoopbackPort, loopback } from '../stand-ins/loopback.ts';
import { startJsonServer } from './json-server.ts';
import type { Defer } from './system.ts';

const ece = createRequire(import.meta.url)('http_ece') as {
  decrypt(body: Buffer, keys: object): Buffer;
};

/** While `refusal` is set, every recipient gets that code, in words that quote the address. */
export async function startMailServer(defer: Defer) {
  const state = {
    mails: [] as (ParsedMail & { recipients: string[] })[],
    refusal: undefined as number | undefined,
    /** Keeps the next mail, but drops the connection in place of saying so. */
    hangsUp: false,
  };
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onRcptTo({ address }, _, done) {
      const { refusal: responseCode } = state;
      const error = new Error(`No room for <${address}>`);
      done(responseCode ? Object.assign(error, { responseCode }) : null);
    },
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      state.mails.push({ ...(await simpleParser(stream)), recipients });
      if (!state.hangsUp) return done();
      state.hangsUp = false;
      server.dropConnections();
    },
  }).on('error', () => {});
  const server = await loopback(smtp.listen(anyLoopbackPort));
  defer(server.close);
  const settings = { SMTP_URL: `smtp://${server.host}`, MAIL_FROM: 'Trips <trips@example.com>' };
  return Object.assign(state, { settings });
}

/** Speaks the SMS protocol of Azure Communication Services. */
export async function startSmsService(defer: Defer) {
  const state = {
    texts: [] as { from: string; to: string; message: string; authorization?: string }[],
    refusal: undefined as number | undefined,
  };
  const server = await startJsonServer(async (request) => {
    const { from, message, smsRecipients } = (await json(request)) as {
      from: string;
      message: string;
      smsRecipients: [{ to: string }];
    };
    const [{ to }] = smsRecipients;
    const said = `Cannot reach ${to}`;
    if (state.refusal === 503) return [503, { error: { code: 'Busy', message: said } }];
    if (state.refusal) {
      const result = { to, successful: false, httpStatusCode: state.refusal, errorMessage: said };
      return [202, { value: [result] }];
    }
    state.texts.push({ from, to, message, authorization: request.headers.authorization });
    return [202, { value: [{ to, successful: true, httpStatusCode: 202, messageId: 'sms-1' }] }];
  });
  defer(server.close);
  const settings = {
    SMS_CONNECTION_STRING: `endpoint=${server.url}/;accesskey=${randomBytes(32).toString('base64')}`,
    SMS_FROM: '+18005550100',
  };
  return Object.assign(state, { settings });
}

/** A push service, and the browser that decrypts what it is given. */
export async function startPushService(defer: Defer) {
  const privateKey = createECDH('prime256v1');
  const keys = {
    p256dh: privateKey.generateKeys('base64url'),
    auth: randomBytes(16).toString('base64url'),
  };
  const state = {
    pushes: [] as { path?: string; headers: IncomingHttpHeaders; payload: unknown }[],
    status: 201,
  };
  const http = createServer(async (request, response) => {
    const secrets = { version: 'aes128gcm', privateKey, authSecret: keys.auth };
    const payload: unknown = JSON.parse(ece.decrypt(await buffer(request), secrets).toString());
    state.pushes.push({ path: request.url, headers: request.headers, payload });
    response.writeHead(state.status, { location: '/elsewhere' }).end();
  });
  const { host, close } = await loopback(http.listen(anyLoopbackPort));
  defer(close);
  const vapid = generateVAPIDKeys();
  return Object.assign(state, {
    subscription: (device: string) => ({ endpoint: `http://${host}/${device}`, keys }),
    settings: {
      VAPID_SUBJECT: 'mailto:team@example.com',
      VAPID_PUBLIC_KEY: vapid.publicKey,
      VAPID_PRIVATE_KEY: vapid.privateKey,
      PUSH_ORIGINS: `http://${host}`,
    },
  });
}
