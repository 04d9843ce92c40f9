import { context } from '../../kernel/index.ts';
import * as erasure from './erasure.ts';
import * as personalExport from './export.ts';

export const people = context('People', [personalExport, erasure]);
