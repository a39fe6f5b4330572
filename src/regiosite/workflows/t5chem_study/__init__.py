"""The experiments of the T5Chem borylation paper, on the Roche data."""
