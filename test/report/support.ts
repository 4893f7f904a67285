import { readFileSync } from 'node:fs';

const unescaped = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

/** What a report holds, read without a browser. */
export function readReport(folder) {
  const html = readFileSync(`${folder}/report.html`, 'utf8');
  const body = html.slice(html.indexOf('<body>'), html.lastIndexOf('<script>'));
  const figures = body.matchAll(/<span>Figure \d+\.<\/span> (.*?)<\/b>.*?json">(.*?)<\/script>/g);
  return {
    html,
    text: unescaped(body.replace(/<script.*?<\/script>|<[^>]*>/g, '')).replaceAll('\u00a0', ' '),
    code: unescaped(/<pre>([^]*?)<\/pre>/.exec(body)?.[1].replace(/<\/?code>/g, '') ?? ''),
    charts: Object.fromEntries([...figures].map(([, title, json]) => [title, JSON.parse(json)])),
  };
}
