// Writes the types of the console's API client, from the app's own OpenAPI document.
import { writeFile } from 'node:fs/promises';
import openapiTypes, { astToString } from 'openapi-typescript';
import { catalog } from '../src/domain/index.ts';
import { basePath } from '../src/http/exchange.ts';
import { openApiDocument } from '../src/http/openapi.ts';

// The client's base address supplies the prefix of each path.
const document = JSON.stringify(openApiDocument(catalog)).replaceAll(`"${basePath}/`, '"/');
const types = await openapiTypes(document, { defaultNonNullable: false });
await writeFile('src/console/api/schema.d.ts', astToString(types));
