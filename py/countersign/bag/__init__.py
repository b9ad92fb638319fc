"""Bag: pack within airline, security and go-bag rules without losing what matters."""
