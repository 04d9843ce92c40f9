import type { Area } from '../shell/area.ts';

/** Only staff get these. Each page is `lazy`, so that travellers never download it. */
export const staffArea: Area = { title: 'Staff', routes: [], navigation: [] };
