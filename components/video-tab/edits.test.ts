import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { Edits } from './edits.js';

/** A tab's edits under a host that owns the asset. An "asset" here is a count. */
function hosted() {
  const events = [];
  const edits = new Edits({ count: 0 }, false, (type, change) => events.push({ type, ...change }));
  return {
    edits,
    events,
    set: (asset) => edits.isEcho(asset) || edits.replace(asset),
    edit: () => edits.commit({ count: edits.committed.count + 1 }, 'Edit'),
    drag(moves) {
      const { count } = edits.committed;
      for (const move of upTo(moves)) edits.preview({ count: count + move + 1 }, 'Drag');
    },
    drop: () => edits.commit(edits.current, 'Drag'),
  };
}

describe("the tab's rule for what a host sets", () => {
  it('takes every undo of a host that sets no edit back, at once and as a copy too', async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.constantFrom('edit', 'drag', 'undo'), { size: 'medium' }),
        (actions) => {
          const { edits, events, set, edit, drag, drop } = hosted();
          const history = [];
          for (const action of actions) {
            if (action === 'edit') edit();
            if (action === 'drag') drop(drag(3));
            if (action !== 'undo') history.push(events.at(-1).before);
            else if (history.length > 0) {
              set(structuredClone(history.at(-1)));
              expect(edits.current).to.eql(history.pop());
            }
          }
        },
      ),
    );
  });

  it('loses no edit to a host that sets each one back, however late', async () => {
    const actions = fc.array(fc.constantFrom('edit', 'edit', 'drag', 'echo'), { size: 'medium' });
    await fc.assert(
      fc.property(actions, fc.boolean(), (names, echoesInput) => {
        const { edits, events, set, edit, drag, drop } = hosted();
        const echo = ({ type, after }) =>
          (type === 'change' || echoesInput) && set(structuredClone(after));
        edit();
        echo(events.shift());
        let count = 1;
        for (const name of names) {
          if (name === 'edit') edit(count++);
          if (name === 'drag') drop(drag(40), (count += 40));
          if (name === 'echo')
            events.splice(0, events[25]?.type === 'change' ? 26 : 25).forEach(echo);
          expect(edits.current.count).to.equal(count);
        }
      }),
    );
  });

  it('takes the rejection of an edit that follows a drag', () => {
    const { edits, events, set, edit, drag, drop } = hosted();
    drop(drag(3));
    set(events.at(-1).after);
    edit();
    set(events.at(-1).before);
    expect(edits.current.count).to.equal(3);
  });

  it('lets a drag go on when any of its values is set back', () => {
    const { edits, events, set, drag } = hosted();
    drag(100);
    for (const index of [98, 0, 0, 50]) set(structuredClone(events[index].after));
    expect([edits.previewing, edits.current.count]).to.eql([true, 100]);
  });
});
