"""From submissions to saved grades. Start at `steps`."""
