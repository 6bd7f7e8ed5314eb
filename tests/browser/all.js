// One process runs them all, since starting the browser costs more than any test.
/* oxlint-disable import/no-unassigned-import */

import './explore.js';
import './play.js';
import './review.js';
import './puzzles.js';
import './openapi.js';
