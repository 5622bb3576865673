// One process runs them all, in one browser.

import "./page_test.js";
import "./editor_test.js";
import "./examples_test.js";
