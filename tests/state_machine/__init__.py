"""The law of editing, over random campaigns and every intention, through the workbench's requests.

What each edit must come to is worked out here by other means than the program's own check: on a
plain tree of a fresh build's figures, and by adding up the house rules' amounts.
"""
