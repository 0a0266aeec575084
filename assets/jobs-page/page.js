const pollMs = 700;
const notice = document.getElementById('notice');

/** Strings become text nodes, so nothing from a source, a mapping or a store is ever read as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child !== undefined && child !== false));
  return made;
}

const count = (number) => number.toLocaleString('en-US');
const clock = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const duration = (seconds) => (seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`);
const bar = (fraction) => element('progress', fraction === undefined ? {} : { value: fraction });
const errorText = (text) => element('p', { className: 'error' }, text);

/** `columns` maps each heading to the function that gives its cell. */
function table(title, rows, columns) {
  if (rows.length === 0) return [];
  const cells = rows.map((row) => Object.values(columns).map((cell) => cell(row) ?? ''));
  const style = (at) => ({ className: cells.some((row) => typeof row[at] === 'number') ? 'number' : '' });
  const headings = Object.keys(columns).map((heading, at) => element('th', style(at), heading));
  const cell = (value, at) => element('td', style(at), typeof value === 'number' ? count(value) : value);
  const lines = cells.map((row) => element('tr', {}, row.map(cell)));
  return [element('h3', {}, title), element('table', {}, element('tr', {}, headings), lines)];
}

function heading(state, name, facts) {
  return [
    element('span', { className: `state ${state}` }, state),
    element('span', { className: 'name' }, name),
    element('span', { className: 'facts' }, facts.filter(Boolean).join(' · ')),
  ];
}

function describeJob(job) {
  const running = job.state === 'running';
  const { skipped = 0, sample = [], file } = job.rejects ?? {};
  const seconds = job.ended && (Date.parse(job.ended) - Date.parse(job.started)) / 1000;
  const facts = [
    job.counts && `${count(job.counts.triples)} triples`,
    seconds && duration(seconds),
    clock(job.started),
  ];
  return {
    open: running,
    summary: heading(job.state, job.name, facts),
    cancel: running ? job.name : undefined,
    body: [
      running && element('div', {}, bar(job.fraction), ` ${job.phase ?? 'starting'}`),
      job.error && errorText([job.error.message, job.error.hint].filter(Boolean).join('\n')),
      table('Runs', job.runs, {
        Mapping: (run) => run.mapping,
        Partitions: (run) => run.partitions,
        Rows: (run) => run.rows,
        Triples: (run) => run.triples,
        Skipped: (run) => run.skipped,
      }),
      table(
        'Partitions',
        job.partitions.filter((part) => job.state !== 'done' || part.partitions > 1),
        {
          Mapping: (part) => part.run,
          Partition: (part) => `${part.partition + 1} of ${part.partitions}`,
          Progress: (part) => (part.done ? 'read' : running ? bar() : 'stopped'),
          Rows: (part) => part.rows,
        },
      ),
      table(`Rejected rows (${count(skipped)})`, sample, {
        Row: (reject) => reject.subject ?? String(reject.row ?? `line ${reject.line}`),
        Column: (reject) => reject.column,
        Value: (reject) => reject.value,
        Problem: (reject) => reject.reason,
      }),
      skipped > sample.length && element('p', {}, `The rest are in ${file}`),
    ],
  };
}

function describeCache(cache) {
  const { last, lastError } = cache;
  const facts = [
    `${cache.graph} in ${cache.target}`,
    last && `${count(last.triples)} triples`,
    cache.refreshSeconds && `every ${duration(cache.refreshSeconds)}`,
  ];
  return {
    open: false,
    summary: heading(lastError ? 'failed' : last ? 'ready' : 'empty', cache.name, facts),
    body: [
      cache.history.length === 0 && 'It has not been refreshed yet.',
      table('Refreshes', cache.history, {
        Ended: (refresh) => clock(refresh.time),
        Outcome: ({ error, mode, reason }) => (error ? errorText(error) : reason ? `${mode}: ${reason}` : mode),
        Added: (refresh) => refresh.added,
        Removed: (refresh) => refresh.removed,
        Triples: (refresh) => refresh.triples,
        Took: ({ seconds }) => seconds && duration(seconds),
      }),
    ],
  };
}

async function call(path, options) {
  // A page that was opened with a login in its address may not repeat it in a request.
  const response = await fetch(new URL(path, location.origin + location.pathname), options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function cancelJob(name, button) {
  button.disabled = true;
  try {
    await call(`jobs/${name}/cancel`, { method: 'POST' });
  } catch (error) {
    button.disabled = false;
    button.after(errorText(error.message));
  }
}

/** Cards and their buttons outlast each poll, so an open card stays open and a click is never lost. */
function show(list, items, describe) {
  const cards = new Map([...list.children].map((card) => [card.id, card]));
  items.forEach((item, at) => {
    const card = cards.get(item.name) ?? newCard(item.name);
    const shown = JSON.stringify(item);
    if (card.shown !== shown) {
      const { open, summary, body, cancel } = describe(item);
      if (card.shown === undefined) card.open = open;
      card.shown = shown;
      card.querySelector('summary').replaceChildren(...summary);
      card.querySelector('.body').replaceChildren(...body.flat().filter(Boolean));
      card.querySelector('button').hidden = cancel === undefined;
    }
    if (list.children[at] !== card) list.insertBefore(card, list.children[at] ?? null);
  });
  while (list.children.length > items.length) list.lastChild.remove();
  list.className = 'loaded';
}

function newCard(id) {
  const button = element('button', { type: 'button', onclick: () => cancelJob(id, button) }, 'Cancel');
  const content = element('div', {}, element('div', { className: 'body' }), button);
  return element('details', { id }, element('summary', {}), content);
}

async function poll() {
  try {
    const [jobs, caches] = await Promise.all([call('jobs'), call('caches')]);
    show(document.getElementById('jobs'), jobs, describeJob);
    show(document.getElementById('caches'), caches, describeCache);
    notice.textContent = '';
  } catch (error) {
    notice.textContent = `This page is out of date: ${error.message}`;
  }
  setTimeout(poll, pollMs);
}

poll();
