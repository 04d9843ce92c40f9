import { serve, type Reply } from './serve.ts';

const echo = (_id: string, body: unknown): Reply => [200, body];

serve('Echo', { 'POST /accounts/{id}/deposits': echo, 'POST /accounts': echo });
