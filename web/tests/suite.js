// Every test of the page. They run in one process, so that they share a browser.

import "./access.test.js";
import "./drafts.test.js";
import "./errors.test.js";
import "./firefox.test.js";
import "./link.test.js";
import "./measuring.test.js";
import "./recipes.test.js";
import "./tables.test.js";
import "./workbench.test.js";
import "./writing.test.js";
