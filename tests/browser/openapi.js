import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Ajv2020 } from 'ajv/dist/2020.js';

import { serverOrigin as origin } from './support.js';

test('every route answers as the OpenAPI document says', async () => {
  const { paths, components } = await (await fetch(`${origin}openapi.json`)).json();
  const ajv = new Ajv2020({ strict: false });
  for (const [path, item] of Object.entries(paths)) {
    const [[method, { responses }]] = Object.entries(item);
    const body = /review|record/.test(path) ? '[FEN "5/W4/5/1B3/2W2 w"] c1-d1 *\n'.repeat(2) : 'c1-d1';
    const address = new URL(`${path}?board=dimy&slice=2v1&fen=5/W4/5/1B3/2W2_w`, origin);
    const answer = await (await fetch(address, method === 'post' ? { method: 'POST', body } : {})).json();
    const { schema } = responses[200].content['application/json'];
    assert.ok(ajv.validate({ ...schema, components }, answer), `${path}: ${ajv.errorsText()}`);
  }
});
