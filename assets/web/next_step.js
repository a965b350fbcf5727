// The next step can take a while to judge, so it comes after the board, in a component of its own.

import { showStep } from "./in_app.js";

export const render = ({ data }) => showStep(data.step);

export function unmount() {}
