"""msd-state --json."""

import time
from argparse import Namespace

from msd_publisher.answer import listing
from msd_publisher.answer.model import Overview
from msd_publisher.cli import console
from msd_publisher.cli.state import reading


def show(options: Namespace) -> int:
    if options.view == "projects":
        console.say_json(listed(options, reading.every_plan(reading.folders_meant(options), options)))
    elif options.view == "next":
        console.say_json(reading.next_step(options).next)
    elif plan := reading.one_plan(options):
        console.say_json(plan)
    return 0


def listed(options: Namespace, plans: list[Overview]) -> list[Overview]:
    rows = listing.rows(plans, time.time())
    if options.waiting:
        rows = listing.waiting(rows, idle_too=options.all)
    return [row.plan for row in rows]
