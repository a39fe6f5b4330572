"""T5Chem (Kotlyarov et al., doi:10.1021/acs.jcim.4c00137): a language model that classifies or writes products."""
