"""The Att-BiLSTM-CRF and its variants."""
