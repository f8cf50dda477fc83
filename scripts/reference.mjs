// Writes docs/reference.md and docs/strings.md from the source. With --check it only fails if they are out of date.
// It also fails on an export or a member that has no doc comment, and on a public type that is not exported.

import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import ts from 'typescript';

const ENTRIES = {
  framewell: 'runtime/index.ts',
  'framewell/elements': 'components/index.ts',
  'framewell/three': 'runtime/engines/three.ts',
  'framewell/pixi': 'runtime/engines/pixi.ts',
  'framewell/server': 'server/index.ts',
};
const ELEMENTS = ['video-tab', 'video-picker', 'video-recorder'];
/** Members that need no doc comment. */
const SELF_EXPLANATORY = /\.(id|name|x|y|width|height|duration|frameRate|fps|hasAudio)$/;
const GENERATED =
  '<!-- Written by scripts/reference.mjs. Change the source, then run `npm run docs`. -->';

const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
  ts.sys,
  '.',
);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const faults = new Set();

const resolved = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const isOurs = (node) => !/node_modules|\.d\.ts$/.test(node.getSourceFile().fileName);
const isGlobal = (symbol) => !symbol.declarations.every(isOurs);
const exportsOf = (path) =>
  checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
    .map(resolved)
    .sort((a, b) => a.name.localeCompare(b.name));
const exported = new Set(Object.values(ENTRIES).flatMap(exportsOf));

const isPublic = (node) =>
  isOurs(node) &&
  !(node.name && ts.isPrivateIdentifier(node.name)) &&
  !(
    ts.getCombinedModifierFlags(node) &
    (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Ambient)
  ) &&
  !ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal');

const oneLine = (text) =>
  text
    .replace(/\s+/g, ' ')
    .replace(/([(<]) /g, '$1')
    .replace(/,? ([)>])(?![=\s]*[\w({'`])/g, '$1')
    .trim();
const cell = (text) => oneLine(text).replaceAll('|', '\\|');
const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const table = (head, rows) =>
  [head, head.map(() => '-'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

function docOf(symbol, where) {
  const text = oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
  if (!text && where && !SELF_EXPLANATORY.test(where)) faults.add(`${where} has no doc comment.`);
  return text;
}

/** A type as it is written, or spelled out if it is derived from a value. */
function typeText(node) {
  if (/\btypeof\b/.test(node.getText()))
    return checker.typeToString(
      checker.getTypeFromTypeNode(node),
      undefined,
      ts.TypeFormatFlags.NoTruncation |
        ts.TypeFormatFlags.InTypeAlias |
        ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType,
    );
  (function check(part) {
    const symbol =
      ts.isTypeReferenceNode(part) && resolved(checker.getSymbolAtLocation(part.typeName));
    if (
      symbol &&
      !(symbol.flags & ts.SymbolFlags.TypeParameter) &&
      !isGlobal(symbol) &&
      !exported.has(symbol)
    )
      faults.add(`${symbol.name} is used in ${node.getSourceFile().fileName} and is not exported.`);
    ts.forEachChild(part, check);
  })(node);
  return node.getText();
}

const declaredType = (node) =>
  node.type
    ? typeText(node.type)
    : checker.typeToString(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(node)));

function signatureOf(node) {
  const parameters = node.parameters.map((parameter) => {
    const { name, questionToken, initializer } = parameter;
    const value =
      initializer && initializer.getText() !== '{}' ? ` = ${initializer.getText()}` : '';
    const optional = questionToken || (initializer && !value) ? '?' : '';
    return `${ts.isIdentifier(name) ? name.text : 'options'}${optional}: ${declaredType(parameter)}${value}`;
  });
  return `(${parameters.join(', ')})${node.type ? `: ${typeText(node.type)}` : ''}`;
}

/** Without the one that only implements the overloads. */
const overloadsOf = (nodes) => (nodes.length > 1 ? nodes.filter(({ body }) => !body) : nodes);

function membersTable(symbol) {
  const members = checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter(({ declarations }) => declarations?.every(isPublic));
  const rows = members.flatMap((member) => {
    const nodes = member.declarations;
    const isOverride = ts.getCombinedModifierFlags(nodes[0]) & ts.ModifierFlags.Override;
    if (isOverride && !ts.getJSDocCommentsAndTags(nodes[0]).length) return [];
    const [, text, value = ''] = /^(.*?)(?: ?Default: (.*)\.)?$/.exec(
      docOf(member, `${symbol.name}.${member.name}`),
    );
    const type =
      member.flags & ts.SymbolFlags.Method
        ? overloadsOf(nodes).map(signatureOf)
        : [declaredType(nodes.find(ts.isGetAccessor) ?? nodes[0])];
    const isReadOnly =
      symbol.flags & ts.SymbolFlags.Class &&
      member.flags & ts.SymbolFlags.GetAccessor &&
      !(member.flags & ts.SymbolFlags.SetAccessor);
    const name = code(member.name + (member.flags & ts.SymbolFlags.Optional ? '?' : ''));
    return [
      [
        name,
        type.map((each) => code(oneLine(each))).join('<br>'),
        value,
        isReadOnly ? `${text} Read-only.` : text,
      ],
    ];
  });
  const keep = (row) =>
    row.filter((_, column) => column !== 2 || rows.some(([, , value]) => value));
  return rows.length > 0
    ? table(keep(['Name', 'Type', 'Default', 'Description']), rows.map(keep))
    : '';
}

function sectionOf(symbol) {
  const { name, flags, declarations } = symbol;
  const block = (lines) => (lines.length > 0 ? `\`\`\`ts\n${lines.join('\n')}\n\`\`\`` : '');
  const parts = [`### ${name}`];
  if (flags & ts.SymbolFlags.Function) {
    parts.push(
      block(overloadsOf(declarations).map((node) => `function ${name}${signatureOf(node)};`)),
      docOf(symbol, name),
    );
  } else if (flags & ts.SymbolFlags.TypeAlias) {
    parts.push(block([`type ${name} = ${typeText(declarations[0].type)};`]), docOf(symbol));
  } else {
    const constructors = declarations[0].members.filter(
      (node) => ts.isConstructorDeclaration(node) && isPublic(node),
    );
    const notes = constructors.flatMap((node) =>
      ts.getJSDocCommentsAndTags(node).map(({ comment }) => comment),
    );
    parts.push(
      block(constructors.map((node) => `new ${name}${signatureOf(node)}`)),
      docOf(symbol),
      ...notes,
      membersTable(symbol),
    );
  }
  return parts.join('\n\n');
}

function reference() {
  const entries = Object.entries(ENTRIES).map(([entry, path]) => {
    const symbols = exportsOf(path).filter(({ name }) => !name.endsWith('Strings'));
    const isValue = ({ flags }) => flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Class);
    const groups = [symbols.filter(isValue), symbols.filter((symbol) => !isValue(symbol))];
    const links = (group) =>
      group.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', ');
    const index =
      symbols.length > 1
        ? `Functions and classes: ${links(groups[0])}.\n\nTypes: ${links(groups[1])}.`
        : '';
    return [`## ${code(entry)}`, index, ...groups.flat().map(sectionOf)].join('\n\n');
  });
  const intro = `Every export, with its signature, options and defaults. Times are in seconds. A \`?\` marks what may be left out.
The elements' strings are in [strings.md](strings.md), and the commands in [package.md](package.md#the-command).`;
  return ['# Reference', GENERATED, intro, ...entries].join('\n\n');
}

function strings() {
  const sections = ELEMENTS.map((tag) => {
    const file = program.getSourceFile(`components/${tag}/strings.ts`);
    const [{ initializer }] = file.statements.find(ts.isVariableStatement).declarationList
      .declarations;
    const rows = initializer.properties.map(({ name, initializer: value }) => {
      const source = ts.isIdentifier(value)
        ? checker.typeToString(checker.getTypeAtLocation(value))
        : value.getText();
      return [code(name.text), ts.isStringLiteral(value) ? value.text : code(oneLine(source))];
    });
    return `## ${tag}\n\n${table(['Key', 'Default'], rows)}`;
  });
  const intro = `To translate an element or change its wording, set its \`strings\` property. Keys that you leave out keep their defaults.
Where the default is a function, give a function that returns a string.

\`\`\`js
const tab = document.createElement('video-tab');
tab.strings = { play: 'Abspielen', frame: (index) => \`Bild \${index}\` };
\`\`\``;
  return ["# The elements' strings", GENERATED, intro, ...sections].join('\n\n');
}

for (const [path, text] of Object.entries({
  'docs/reference.md': reference(),
  'docs/strings.md': strings(),
})) {
  const page = await format(text, { parser: 'markdown', printWidth: 100, singleQuote: true });
  if (!process.argv.includes('--check')) writeFileSync(path, page);
  else if (page !== readFileSync(path, 'utf8'))
    faults.add(`${path} is out of date. Run "npm run docs".`);
}
for (const fault of faults) console.error(fault);
process.exitCode = Number(faults.size > 0);
