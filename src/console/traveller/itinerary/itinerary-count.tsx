import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { useItinerary } from './itinerary.ts';

export function ItineraryCount(): ReactNode {
  const { length } = useItinerary().items;
  return length > 0 && <Badge variant="filled">{length}</Badge>;
}
