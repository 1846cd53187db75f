"""Forms: from what a GM types to an intention, and from what is saved back to the answers.

A saved rule keeps no record of the form that made it.
"""
