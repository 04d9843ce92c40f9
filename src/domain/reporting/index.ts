import { context } from '../../kernel/index.ts';
import * as attendance from './attendance.ts';
import * as failures from './failures.ts';
import * as occupancy from './occupancy.ts';
import * as outcomes from './outcomes.ts';
import * as revenue from './revenue.ts';

export const reporting = context('Reporting', [outcomes, revenue, failures, occupancy, attendance]);
