// The demo project's files, as each was first committed.

export const files = {
  "README.md": `# billing

Invoices, payments and tax for a small web shop. Amounts are whole cents.

    python -m unittest discover tests
`,
  "pyproject.toml": `[project]
name = "billing"
version = "1.0.0"
requires-python = ">=3.11"
`,
  "billing/__init__.py": `"""Invoices, payments and tax."""
`,
  "billing/invoice.py": `"""Invoices and their lines."""

from dataclasses import dataclass, field
from datetime import date, timedelta


@dataclass
class Line:
    description: str
    quantity: int
    unit_price: int


@dataclass
class Invoice:
    number: str
    currency: str
    issued: date
    lines: list[Line] = field(default_factory=list)
    status: str = "open"

    def total(self):
        return sum(line.quantity * line.unit_price for line in self.lines)

    def due_date(self, terms=30):
        return self.issued + timedelta(days=terms)

    def is_overdue(self, today):
        return self.status == "open" and today >= self.due_date()
`,
  "billing/payments.py": `"""Applies payments and refunds to invoices."""

from dataclasses import dataclass


def settle(invoice, payments):
    """Apply payments to an invoice and return what is still owed."""
    remaining = invoice.total()
    for payment in payments:
        remaining -= payment.amount
    if remaining < 0:
        invoice.status = "paid"
    return remaining


def refund(payment, amount):
    """Give back part of a payment."""
    if amount > payment.amount:
        raise ValueError("refund exceeds the payment")
    payment.refunded += amount


@dataclass
class Payment:
    id: str
    amount: int
    currency: str = "EUR"
    refunded: int = 0
`,
  "billing/money.py": `"""Parsing and printing amounts."""

SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}


def parse_amount(text):
    return int(float(text) * 100)


def format_amount(cents, currency):
    return f"{SYMBOLS[currency]}{cents / 100:,.2f}"
`,
  "billing/tax.py": `"""Value-added tax by country."""

RATES = {"DE": 19, "FR": 20, "NL": 21}


def rate_for(country):
    return RATES[country]


def tax_on(cents, country):
    return cents * rate_for(country) // 100
`,
  "billing/webhooks.py": `"""Turns the payment provider's events into payments."""

import hashlib
import hmac
import json

from .money import parse_amount
from .payments import Payment


def verify(body, signature, secret):
    expected = hmac.new(secret, body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected, signature)


def parse_event(body):
    event = json.loads(body)
    currency = event["currency"]
    return Payment(event["id"], parse_amount(event["amount"]), currency)
`,
  "billing/export.py": `"""Writes invoices as CSV for the accountant."""

import csv

from .money import format_amount


def write_csv(invoices, out):
    writer = csv.writer(out)
    writer.writerow(["number", "issued", "total", "status"])
    for invoice in invoices:
        total = format_amount(invoice.total(), invoice.currency)
        writer.writerow([invoice.number, invoice.issued, total, invoice.status])
`,
  "reports/overdue.sql": `SELECT number, customer_id, total
FROM invoices
WHERE due_date < CURRENT_DATE
ORDER BY due_date;
`,
  "tests/test_invoice.py": `import unittest
from datetime import date

from billing.invoice import Invoice


class InvoiceTest(unittest.TestCase):
    def test_not_overdue_on_the_due_date(self):
        invoice = Invoice("A-1", "EUR", date(2024, 1, 1))
        self.assertFalse(invoice.is_overdue(invoice.due_date()))
`,
  "tests/test_payments.py": `import unittest
from datetime import date

from billing.invoice import Invoice, Line
from billing.payments import Payment, refund, settle


def invoice_of(cents):
    return Invoice("A-1", "EUR", date(2024, 1, 1), [Line("Mug", 1, cents)])


class PaymentsTest(unittest.TestCase):
    def test_part_payment(self):
        self.assertEqual(settle(invoice_of(900), [Payment("p1", 400)]), 500)
`,
};
