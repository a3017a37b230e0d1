// The demo repository: ten months of a small billing library, in which one function keeps breaking.
import { Repository } from "../lib/repository.mjs";
import { files } from "./files.mjs";

export const DEMO_MAGNET = "billing/payments.py";
/** A fix that is older than the window, and that one key undoes. */
export const DEMO_OLD_FIX = { file: "billing/invoice.py", before: "today >= self", after: "today > self" };

/** @typedef {Record<string, import("../lib/repository.mjs").Edit>} Edits */

/**
 * @param {...keyof typeof files} paths
 * @returns {Edits}
 */
function added(...paths) {
  return Object.fromEntries(paths.map((path) => [path, files[path]]));
}

/**
 * @param {string} name
 * @param {...string} body
 * @returns {Edits}
 */
function test(name, ...body) {
  const opening = "class PaymentsTest(unittest.TestCase):\n";
  const method = `    def test_${name}(self):\n${body.map((line) => `        ${line}\n`).join("")}\n`;
  return { "tests/test_payments.py": [[opening, opening + method]] };
}

/** @type {[daysAgo: number, message: string, edits: Edits][]} */
const HISTORY = [
  [300, "Add invoices", added("README.md", "pyproject.toml", "billing/__init__.py", "billing/invoice.py")],
  [288, "Parse and print amounts", added("billing/money.py")],
  [270, "Apply payments to invoices", added(DEMO_MAGNET, "tests/test_payments.py")],
  [251, "Add value-added tax", added("billing/tax.py")],
  [
    230,
    "Fix invoices turning overdue a day early (#9)",
    { [DEMO_OLD_FIX.file]: [[DEMO_OLD_FIX.before, DEMO_OLD_FIX.after]], ...added("tests/test_invoice.py") },
  ],
  [204, "Receive the provider's payment events (#12)", added("billing/webhooks.py")],
  [171, "Add the overdue report (#17)", added("reports/overdue.sql")],
  [
    149,
    "Fix 19.99 being parsed as 1998 cents (#21)",
    {
      "billing/money.py": [
        ["SYMBOLS = {", "from decimal import Decimal\n\nSYMBOLS = {"],
        ["int(float(text) * 100)", "int(Decimal(text) * 100)"],
      ],
    },
  ],
  [133, "Add Spain and Italy (#24)", { "billing/tax.py": [['"FR": 20,', '"ES": 21, "FR": 20, "IT": 22,']] }],
  [
    112,
    "Fix paid invoices showing up in the overdue report (#27)",
    { "reports/overdue.sql": [["< CURRENT_DATE", "< CURRENT_DATE AND status = 'open'"]] },
  ],
  [
    96,
    "Fix crash on events without a currency (#30)",
    { "billing/webhooks.py": [['event["currency"]', 'event.get("currency", "EUR")']] },
  ],
  [
    83,
    "Fix invoice staying open when paid to the cent (#33)\n\nFixes #31.",
    {
      [DEMO_MAGNET]: [["remaining < 0", "remaining <= 0"]],
      ...test(
        "exact_payment",
        "invoice = invoice_of(900)",
        'settle(invoice, [Payment("p1", 900)])',
        'self.assertEqual(invoice.status, "paid")',
      ),
    },
  ],
  [70, "Export invoices as CSV (#36)", added("billing/export.py")],
  [64, "Fix typo in a docstring", { "billing/export.py": [["the accountant.", "the accountants."]] }],
  [
    55,
    "Fix refunded amounts still counting as paid (#41)",
    {
      [DEMO_MAGNET]: [["-= payment.amount", "-= payment.amount - payment.refunded"]],
      ...test(
        "refunded_payment",
        'payment = Payment("p1", 900)',
        "refund(payment, 200)",
        "self.assertEqual(settle(invoice_of(900), [payment]), 200)",
      ),
    },
  ],
  [
    44,
    "Fix lower-case currency codes in events being rejected (#44)",
    { "billing/webhooks.py": [['"EUR")', '"EUR").upper()']] },
  ],
  [
    37,
    "Fix repeated refunds exceeding the payment (#47)",
    { [DEMO_MAGNET]: [["if amount > payment.amount:", "if payment.refunded + amount > payment.amount:"]] },
  ],
  [31, "Release 1.1.0", { "pyproject.toml": [["1.0.0", "1.1.0"]] }],
  [
    24,
    "Fix negative balance after an overpayment (#52)",
    {
      [DEMO_MAGNET]: [["return remaining", "return max(remaining, 0)"]],
      ...test("overpayment", 'self.assertEqual(settle(invoice_of(900), [Payment("p1", 1000)]), 0)'),
    },
  ],
  [
    15,
    "Fix double charge when a payment is retried (#58)\n\n" +
      "The provider sends an event again when our reply is slow.\n\nFixes #56.",
    {
      [DEMO_MAGNET]: [
        [
          "    for payment in payments:\n",
          "    seen = set()\n    for payment in payments:\n        if payment.id in seen:\n" +
            "            continue\n        seen.add(payment.id)\n",
        ],
      ],
      ...test("retried_payment", 'self.assertEqual(settle(invoice_of(900), [Payment("p1", 400)] * 2), 500)'),
    },
  ],
  [6, "Add Swiss francs (#61)", { "billing/money.py": [['{"EUR"', '{"CHF": "CHF ", "EUR"']] }],
];

/** @param {string} folder */
export function createDemo(folder) {
  const repository = new Repository(folder);
  // A reserved domain: the links look real and lead to nobody's project.
  repository.git(["remote", "add", "origin", "https://github.example.com/shop/billing.git"]);
  for (const [daysAgo, message, edits] of HISTORY) repository.commit(daysAgo, message, edits);
  return repository;
}
