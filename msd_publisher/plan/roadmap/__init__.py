"""A roadmap's lines to its phases and milestones."""
