// One process for all of the viewer's tests, so that the browser starts once.
import './steps.mjs';
import './outcomes.mjs';
import './quiz.mjs';
import './layout.mjs';
