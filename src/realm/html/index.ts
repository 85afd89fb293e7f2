// Loading these defines HTML's interfaces, and what its elements do.
import './canvas.ts';
import './components.ts';
import './element.ts';
import './forms/controls.ts';
import './forms/form.ts';
import './forms/input.ts';
import './forms/option.ts';
import './forms/select.ts';
import './frames.ts';
import './hyperlinks.ts';
import './media.ts';
import './plain-elements.ts';
import './script.ts';
import './styles.ts';
import './tables.ts';
