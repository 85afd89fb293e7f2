// A control for each option that the server offers.
import type { ComponentChildren } from 'preact';
import type { OptionField } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { choiceName, groupName, optionWords, shapeOf } from '../language/options.ts';
import type { Trouble } from '../lib/api.ts';
import { Worded } from '../parts/states.tsx';
import { type Edits, typedIn } from './edits.ts';
import { optionIn } from './orders.tsx';

interface FieldProps {
  field: OptionField;
  value: string;
  error?: Trouble;
  onEdit(value: string): void;
}

/** At its field, a message need not say which option it is about. */
function FieldProblem({ field, error }: { field: OptionField; error: Trouble }) {
  const shape = error.code === 'usage' && shapeOf(field);
  return (
    <div id={`option-${field.name}-problem`} class="bad" role="alert">
      {shape || <Worded of={{ ...error, text: error.text.replace(`options: ${field.name}: `, '') }} />}
    </div>
  );
}

function Field({ field, value, error, onEdit }: FieldProps) {
  const { name, control, choices, flag, hadSecret } = field;
  const [label, help] = optionWords(field);
  const id = `option-${name}`;
  if (control === 'switch') {
    // A switch that is on by default is worded by its opposite, as its flag is.
    const opposite = String(field.default !== 'true');
    return (
      <label class="check" title={flag}>
        <input
          id={id}
          type="checkbox"
          checked={value === opposite}
          onChange={(event) => onEdit(event.currentTarget.checked ? opposite : '')}
        />
        {label}
      </label>
    );
  }
  const shared = {
    id,
    'aria-describedby': error ? `${id}-problem` : `${id}-help`,
    'aria-invalid': error !== undefined,
    onInput: (event: Event) => onEdit((event.target as HTMLInputElement).value),
  };
  const example = field.default === 'none' ? t('No limit') : field.default || field.placeholder.replaceAll('"', '');
  const typing = {
    ...shared,
    value,
    placeholder: hadSecret ? t('Not kept: enter it again') : example,
    spellcheck: false,
  };
  return (
    <div class="field">
      <label for={id} title={flag}>
        {label}
      </label>
      {control === 'choice' && (
        <select {...shared} value={value || field.default}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {choiceName(choice)}
            </option>
          ))}
        </select>
      )}
      {control === 'lines' && <textarea {...typing} rows={value.split('\n').length} />}
      {control === 'password' && <input {...typing} type="password" autocomplete="new-password" />}
      {(control === 'text' || control === 'number') && (
        <input {...typing} inputMode={control === 'number' ? 'numeric' : 'text'} />
      )}
      {error && <FieldProblem field={field} error={error} />}
      <small id={`${id}-help`}>{help}</small>
    </div>
  );
}

interface Props {
  fields: OptionField[];
  edits: Edits;
  error?: Trouble;
  onEdit(edits: Edits): void;
  /** What follows the fields of a group, by its name. */
  extras?: Record<string, ComponentChildren>;
}

export function OptionGroups({ fields, edits, error, onEdit, extras }: Props) {
  return (
    <div class="option-groups">
      {[...new Set(fields.map(({ group }) => group))].map((group) => {
        const own = fields.filter((field) => field.group === group);
        const set = own.filter((field) => !['', field.default].includes(typedIn(field, edits))).length;
        return (
          <details key={group}>
            <summary>
              {groupName(group)}
              {set > 0 && <span class="tag">{t('{n} set', { n: set })}</span>}
            </summary>
            <div class="option-fields">
              {own
                .toSorted((a, b) => Number(a.control === 'switch') - Number(b.control === 'switch'))
                .map((field) => (
                  <Field
                    key={field.name}
                    field={field}
                    value={typedIn(field, edits)}
                    error={optionIn(error) === field.name ? error : undefined}
                    onEdit={(value) => onEdit({ ...edits, [field.name]: value })}
                  />
                ))}
            </div>
            {extras?.[group]}
          </details>
        );
      })}
      <small class="muted">
        {t(
          'A list takes one item on each line, and an empty field means the default. Options that name files or programs are for the command line.',
        )}
      </small>
    </div>
  );
}
