"""What any document of a plan is made of: lines, sections, tables, front matter, ids and status words."""
