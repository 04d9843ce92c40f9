import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './shell/theme.css';
import { createRoot } from 'react-dom/client';
import { arrive } from './session/arrival.ts';
import { App } from './shell/app.tsx';

const arrival = await arrive();
createRoot(document.getElementById('console') ?? document.body).render(<App arrival={arrival} />);
