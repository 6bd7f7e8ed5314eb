// One process runs them all, since starting the browser costs more than any test.
/* oxlint-disable import/no-unassigned-import */

import './explore.js';
import './reasons.js';
import './drill.js';
import './study.js';
import './review.js';
import './play.js';
import './puzzles.js';
import './statistics.js';
import './learn.js';
import './keeping.js';
import './trouble.js';
import './phone.js';
import './openapi.js';
import './links.js';
import './sheet.js';
import './losing.js';
import './entering.js';
import './languages.js';
import './verdicts.js';
import './site.js';
